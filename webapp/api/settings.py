import os

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["webapp.api.access.KeyAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_THROTTLE_CLASSES": ["rest_framework.throttling.UserRateThrottle"],
    "DEFAULT_THROTTLE_RATES": {"user": os.environ.get("MATCHDESK_API_RATE", "6000/minute")},
    "DEFAULT_PARSER_CLASSES": ["webapp.api.parsers.BoundedJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "webapp.api.parsers.AlwaysJSON",
    "DEFAULT_PAGINATION_CLASS": "webapp.api.paging.CursorPaging",
    "DEFAULT_SCHEMA_CLASS": "webapp.api.schema.Schema",
    "EXCEPTION_HANDLER": "webapp.api.errors.respond",
    "URL_FORMAT_OVERRIDE": None,
}

SPECTACULAR_SETTINGS = {
    "TITLE": "Matchdesk",
    "DESCRIPTION": "Upload tables, map their columns, match their records and export entities.",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "SORT_OPERATIONS": False,  # they are listed in the order of the work
    "POSTPROCESSING_HOOKS": [],  # choices stay beside their fields
}
