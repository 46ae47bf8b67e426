// Command image wraps a program as an image archive that `ctr images import` reads.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/tarball"

	"github.com/salver-dev/salver/pkg/image"
)

func main() {
	tag := flag.String("tag", "", "the image's name and tag")
	out := flag.String("out", "", "the archive to write")
	var contents image.Contents
	flag.StringVar(&contents.Base, "base", "", "a tar archive to put beneath the program")
	flag.StringVar(&contents.Architecture, "arch", "", "the program's architecture, if it is not this machine's")
	flag.Func("env", "a variable, as NAME=VALUE; may be repeated", func(variable string) error {
		contents.Env = append(contents.Env, variable)
		return nil
	})
	flag.Func("entrypoint", "a word of the command to run, in place of the program; may be repeated", func(word string) error {
		contents.Entrypoint = append(contents.Entrypoint, word)
		return nil
	})
	flag.Parse()
	if err := run(*tag, *out, contents, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "image:", err)
		os.Exit(1)
	}
}

func run(tag, out string, contents image.Contents, files []string) error {
	if out == "" || len(files) == 0 {
		return errors.New("usage: image -tag NAME:TAG -out FILE.tar PROGRAM [FILE]")
	}
	ref, err := name.NewTag(tag)
	if err != nil {
		return err
	}
	contents.Program, contents.Files = files[0], files[1:]
	img, err := image.New(contents)
	if err != nil {
		return err
	}
	return tarball.WriteToFile(out, ref, img)
}
