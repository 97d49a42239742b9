import io

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from PIL import Image

from branding import current, services
from branding.logos import make_logo

FORM = reverse("admin:branding_branding_changelist")


def saved_as(picture, kind="PNG", **options):
    picture.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def picture(size=(40, 40), colour="red", kind="PNG"):
    return saved_as(Image.new("RGB", size, colour), kind)


def upload(data=None):
    return SimpleUploadedFile("logo.png", picture() if data is None else data)


def brand(logo=None, **values):
    """Set the branding, as this process sees it at once and a running site does soon."""
    seen = services.digests(services.stored())
    services.change(values=values, seen=seen, logo=logo and make_logo(logo))
    return current.read_again()


def fields_of(response):
    """Return what a browser would send of a form that it has been shown."""
    form = response.context["form"]
    return {field.name: field.value() or "" for field in form if field.name != "logo"}


def save(client, shown=None, **typed):
    return client.post(FORM, fields_of(shown or client.get(FORM)) | typed, follow=True)


def errors_of(response):
    return {name: " ".join(errors) for name, errors in response.context["form"].errors.items()}
