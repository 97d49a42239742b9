"""Names in admin's own addresses and forms, which our lists and action pages read and write."""

from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.contrib.admin.utils import unquote
from django.contrib.admin.views.main import PAGE_VAR

__all__ = ["ACTION_CHECKBOX_NAME", "PAGE_VAR", "unquote"]
