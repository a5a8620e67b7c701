"""Tables in and out, value kinds, and loading pretrained models."""
