"""Writes a recap as Markdown."""

from gritkeeper.domain.recap.model import Recap
from gritkeeper.exchange.writers.markdown import escape_markdown, markdown_table


def recap_markdown(recap: Recap) -> str:
    blocks = [f"# {_heading(recap.title)}"]
    for heading, paragraphs in recap.passages:
        blocks += [f"## {_heading(heading)}"] if heading else []
        blocks += map(escape_markdown, paragraphs)
    blocks.append("\n".join(f"- **{label}:** {escape_markdown(value)}" for label, value in recap.figures))
    if recap.attackers:
        blocks.append("\n".join(markdown_table(recap.chief_attackers)))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _heading(text: str) -> str:
    return escape_markdown(" ".join(text.split()))
