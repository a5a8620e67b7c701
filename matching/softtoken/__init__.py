"""Stage 3: APrompt4EM's soft-token matcher. Importing this package does not import torch."""
