"""Network files. Each format's module has `read(content) -> Draft` and `write(net) -> lines`."""
