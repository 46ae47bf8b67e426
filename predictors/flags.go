package predictors

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/pflag"

	"github.com/salver-dev/salver/predictors/engine"
)

// size is a flag for a number of bytes, such as 64MiB or Kubernetes' 64Mi.
type size struct{ bytes *int64 }

func (s size) Type() string { return "size" }

func (s size) String() string {
	if *s.bytes == 0 {
		return ""
	}
	return humanize.IBytes(uint64(*s.bytes))
}

func (s size) Set(text string) error {
	n, err := humanize.ParseBytes(text)
	if err != nil || n == 0 || n > 1<<40 {
		return errors.New("give a size such as 64MiB")
	}
	*s.bytes = int64(n)
	return nil
}

// negated is a flag that is true by default, for a field whose zero value must mean that.
type negated struct{ off *bool }

func (n negated) Type() string   { return "bool" }
func (n negated) String() string { return strconv.FormatBool(!*n.off) }

func (n negated) Set(text string) error {
	on, err := strconv.ParseBool(text)
	*n.off = !on
	return err
}

func bindTextFlags(flags *pflag.FlagSet, o *engine.TextOptions) {
	flags.Func("pooling", "for an embedding model with no such setting, the `mode`: mean (the default), cls, max or lasttoken", func(mode string) error {
		if o.Pooling = strings.ToLower(mode); !slices.Contains([]string{"mean", "cls", "max", "lasttoken"}, o.Pooling) {
			return errors.New("give mean, cls, max or lasttoken")
		}
		return nil
	})
	flags.BoolFunc("normalize", "for an embedding model with no such setting, scale each embedding to the length 1", func(text string) error {
		on, err := strconv.ParseBool(text)
		o.Normalize = &on
		return err
	})
	flags.Func("max-length", "for a text model with no such setting, the `tokens` at which a text is truncated (default the tokenizer's limit)", func(text string) (err error) {
		if o.MaxLength, err = strconv.Atoi(text); err != nil || o.MaxLength < 1 {
			return errors.New("give a number of tokens, such as 256")
		}
		return nil
	})
}
