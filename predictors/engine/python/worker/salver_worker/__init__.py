"""Loads one model and answers the Go server's calls. Each *_loader module has a load(path)."""
