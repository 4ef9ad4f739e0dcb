"""Ready-made tables. Users join before any post is written, and posts come before any comment."""

from dataclasses import dataclass, field

from dorobeth.grammar.rulebook import Rules

DEFAULT_ROWS = 100
_ANY_ID = f"#number(1,{DEFAULT_ROWS})#"


@dataclass(frozen=True)
class Preset:
    columns: dict[str, str]
    rules: Rules
    unique: tuple[str, ...] = ()
    references: dict[str, str] = field(default_factory=dict)  # per column: the table it points to


PRESETS = {
    "users": Preset(
        {
            "id": "#row#",
            "name": "#full_name#",
            "username": "#user_handle#",
            "email": "#user_mailbox#@example.#user_domain#",
            "city": "#place#",
            "bio": "#sentence(max_chars=160)#",
            "created_at": "#datetime(2022-01-01,2023-12-31)#",
        },
        {
            "user_handle": {
                "#name.slug(_)#": 3,
                "#name.initial.slug#_#name.last.slug#": 3,  # run together, they could be rude
                "#name.first.slug##number(1,99)#": 2,
            },
            "user_mailbox": {"#name.slug(.)#": 2, "#username#": 1},
            "user_domain": ["com", "net", "org"],  # reserved: mail to them reaches nobody
        },
        unique=("username", "email"),
    ),
    "posts": Preset(
        {
            "id": "#row#",
            "user_id": _ANY_ID,
            "title": "#title#",
            "slug": "#title.slug#-#row#",
            "body": "#post_body#",
            "status": "#post_status#",
            "created_at": "#datetime(2024-01-01,2024-12-31)#",
            "updated_at": "#datetime(created_at,2024-12-31)#",
        },
        {
            "post_body": ["\n\n".join(["#paragraph#"] * count) for count in (2, 3, 4)],
            "post_status": {"published": 17, "draft": 2, "archived": 1},
        },
        references={"user_id": "users"},
    ),
    "comments": Preset(
        {
            "id": "#row#",
            "post_id": _ANY_ID,
            "user_id": _ANY_ID,
            "body": "#comment_body#",
            "created_at": "#datetime(2025-01-01,2025-06-30)#",
        },
        {
            "comment_body": {"#comment_line#": 3, "#comment_line# #comment_line#": 1},
            "comment_line": "#sentence(max_words=25)#",
        },
        references={"post_id": "posts", "user_id": "users"},
    ),
}
