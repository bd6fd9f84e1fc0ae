from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render


def error(request: HttpRequest, status: int, title: str, text: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": text}, status=status)
    return render(request, "error.html", {"title": title, "text": text}, status=status)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error(request, 403, "Not yours to do", str(exception))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error(request, 404, "Nothing here", "This page doesn't exist, or it belongs to a campaign you are not in.")


def only_takes_a_form(request: HttpRequest) -> HttpResponse:
    return error(request, 405, "Nothing to see at this address", "It only takes a form. Go back to the page before.")


def too_large(request: HttpRequest, megabytes: int) -> HttpResponse:
    return error(request, 413, "That is too large", f"This page takes at most {megabytes} MB. Nothing was saved.")


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    text = "Nothing was saved. Go back to find what you typed, copy it, and reload that page. Cookies must be on."
    return error(request, 403, "That form has expired", text)
