"""A list with actions, and a page for each row that has all a decision needs."""

from collections.abc import Sequence
from functools import partial
from typing import Any, cast

from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Model, QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import URLPattern, path, reverse

from accounts.models import Player, User
from accounts.redirects import is_on_this_site
from core.private_apis.django_admin import ACTION_CHECKBOX_NAME, unquote
from moderation import cases, permissions
from moderation.admin.actions import SUSPEND, Action
from moderation.admin.detail import detail_context
from moderation.admin.lists import ReadOnlyList
from moderation.forms import ReasonForm
from moderation.models import Case
from moderation.subjects import Thing, subject_of


def _title(target: Model) -> str:
    subject = subject_of(cast(Thing | Case, target))
    return (
        f"{subject.player}’s {subject.title}" if subject.game and subject.player else subject.title
    )


def _why_not_theirs(by: User, player: Player | None) -> str | None:
    """Every action would be refused, so the page says so before a reason is written."""
    try:
        permissions.check_may_judge(by, player)
    except ValidationError as error:
        return error.messages[0]
    return None


class ModerationAdmin(ReadOnlyList):
    moderator_actions: Sequence[Action] = ()

    def _url(self, view: str, *args: str) -> str:
        return reverse(f"admin:{self.opts.app_label}_{self.opts.model_name}_{view}", args=args)

    def _actions_of(self, request: HttpRequest) -> list[Action]:
        return [
            action for action in self.moderator_actions if request.user.has_perm(action.permission)
        ]

    def get_urls(self) -> list[URLPattern]:
        name = f"{self.opts.app_label}_{self.opts.model_name}_act"
        act = path("act/<slug:key>/", self.admin_site.admin_view(self.act_view), name=name)
        return [act, *super().get_urls()]

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        return {
            action.key: (partial(ModerationAdmin._ask, action=action), action.key, action.label)
            for action in self._actions_of(request)
            if action.most > 1
        }

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> Any:
        return None if "\0" in object_id else super().get_object(request, object_id)

    def change_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> HttpResponse:
        if request.method == "POST" or not self.has_view_permission(request):
            raise PermissionDenied("Admin edits nothing. Use an action, and give its reason.")
        if (row := self.get_object(request, unquote(object_id))) is None:
            raise Http404
        offers = [
            (action, self._url("act", action.key))
            for action in self._actions_of(request)
            if (target := action.target_in(row)) and action.offered(target)
        ]
        managing = [each for each in offers if each[0].permission == permissions.ADMINISTER]
        managing = managing if isinstance(row, User) else []
        offers = [each for each in offers if each not in managing]
        details = detail_context(request, row)
        context = {
            **details,
            "not_theirs": _why_not_theirs(cast(User, request.user), details["subject"].player),
            "row": row,
            "opts": self.opts,
            "list_url": self._url("changelist"),
            "offers": offers,
            "managing": managing,
            "direct": [(action, url) for action, url in offers if action.is_direct],
            "form": ReasonForm(),
        }
        return render(request, "moderation/detail.html", context)

    def _ask(self, request: HttpRequest, rows: QuerySet[Any], *, action: Action) -> HttpResponse:
        """Answer a list's action menu with the form."""
        return self._act(request, action, rows, action.form(), back=request.get_full_path())

    def act_view(self, request: HttpRequest, key: str) -> HttpResponse:
        if (
            action := next((each for each in self.moderator_actions if each.key == key), None)
        ) is None:
            raise Http404
        if not self.has_view_permission(request):
            raise PermissionDenied
        posted = request.method == "POST"
        data = request.POST if posted else request.GET
        try:
            ids = [self.opts.pk.clean(each, None) for each in data.getlist(ACTION_CHECKBOX_NAME)]
        except ValidationError:
            raise Http404 from None
        rows = self.get_queryset(request).filter(pk__in=ids)
        back = data.get("next", "")
        back = back if is_on_this_site(request, back) else self._url("changelist")
        return self._act(request, action, rows, action.form(data if posted else None), back=back)

    def _act(
        self,
        request: HttpRequest,
        action: Action,
        chosen: QuerySet[Any],
        form: ReasonForm,
        back: str,
    ) -> HttpResponse:
        by = cast(User, request.user)
        permissions.require(by, action.permission)
        rows = list(chosen[: action.most + 1])
        if len(rows) > action.most:
            messages.error(request, f"Choose at most {action.most} at once. Nothing was changed.")
            return HttpResponseRedirect(back)
        targets: dict[Model, list[Model]] = {}
        for row in rows:
            if target := action.target_in(row):
                targets.setdefault(target, []).append(row)
        if not targets:
            messages.error(request, f"“{action.label}” applies to none of those.")
            return HttpResponseRedirect(back)
        if len(targets) > 1:
            form.fields.pop("name", None)  # Each gets a plain name of its own.
        if form.is_valid() and action.responds:
            try:
                response: HttpResponse = action.service(request, list(targets), **form.cleaned_data)
                return response
            except ValidationError as error:
                form.add_error(None, error)
        elif form.is_valid() and self._carry_out(request, action, targets, form):
            waiting = list(chosen.filter(closed_at=None)) if isinstance(rows[0], Case) else []
            if action is SUSPEND:
                for case in filter(cases.needs_a_ruling, waiting):
                    messages.warning(request, f"{_title(case)} still waits for a ruling.")
            decided = isinstance(rows[0], Case) and not waiting
            on_its_page = back == self._url("change", rows[0].pk)
            return HttpResponseRedirect(
                self._url("changelist") if decided and on_its_page else back
            )
        context = {
            **self.admin_site.each_context(request),
            "title": action.label,
            "opts": self.opts,
            "action": action,
            "form": form,
            "url": self._url("act", action.key),
            "rows": rows,
            "titles": [_title(target) for target in targets],
            "left_out": len(rows) - sum(map(len, targets.values())),
            "back": back,
        }
        return render(request, "admin/act.html", context)

    def _carry_out(
        self,
        request: HttpRequest,
        action: Action,
        targets: dict[Model, list[Model]],
        form: ReasonForm,
    ) -> bool:
        """One refusal stops no other. A lone one goes back to the form, with what was typed."""
        done = []
        for target, rows in targets.items():
            title = _title(target)
            try:
                action.do(target, by=cast(User, request.user), rows=rows, **form.cleaned_data)
            except ValidationError as error:
                if len(targets) == 1:
                    form.add_error(None, error)
                    return False
                messages.warning(request, f"Left {title} as it was. {' '.join(error.messages)}")
            else:
                done.append(title)
        if done:
            more = f" and {len(done) - 3} more" if len(done) > 3 else ""
            messages.success(request, f"{action.done} {'; '.join(done[:3])}{more}.")
        return True
