"""Stage 4: an LLM adds attributes to doubtful records. Importing this does not import openai."""
