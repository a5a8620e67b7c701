from tests.webapp.matched import *  # noqa: F403
