class InputError(Exception):
    """Something that the user can put right. The message is a sentence that names the cause."""
