"""Markdown as HTML, with its mathematics as MathML, which browsers typeset with no script."""

import re
import unicodedata
from contextlib import suppress
from html import unescape
from itertools import pairwise
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath


class Renderer(IPythonRenderer):
    def inline_math(self, body: str) -> str:
        return mathml(body, "inline")

    def block_math(self, body: str) -> str:
        return f'<span class="formula">{mathml(body, "block")}</span>'

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")

    def block_html(self, html: str) -> str:
        """Jupyter also typesets what is inside a tag, such as an answer's <summary>."""
        return re.sub(r"\$([^$\n]+)\$", lambda tex: self.inline_math(unescape(tex[1])), html)

    def link(self, text: str, url: str, title: str | None = None) -> str:
        return super().link(text, re.sub(r"^(\w+)\.ipynb(?=#|$)", r"\1.html", url), title)


def markdown(source: str) -> str:
    return MarkdownWithMath(Renderer(escape=False, exclude_anchor_links=True)).render(source)


def mathml(tex: str, display: str) -> str:
    math = convert_to_element(tex.replace("{aligned}", "{align*}"), display=display)
    for node in math.iter():
        node.text = node.text and unescape(node.text)
        _mend(node)
    for row in math.iter():
        for before, node in pairwise(row):
            if node.text in ("−", "+", "±") and before.text in tuple("=<>≤≥≈←→([{,"):
                node.set("form", "prefix")  # a sign, not a subtraction
    return tostring(math, encoding="unicode")


def _mend(node: Element) -> None:
    """Say what latex2mathml means in the subset of MathML that every browser knows."""
    text, variant = node.text or "", node.get("mathvariant", "normal")
    if text and variant != "normal":
        with suppress(KeyError):  # a bold letter is a character of its own
            node.text = "".join(_styled(letter, variant) for letter in text)
            del node.attrib["mathvariant"]
    elif "minsize" in node.attrib:  # \big(
        node.attrib.update(lspace="0", rspace="0", stretchy="true", symmetric="true")
    elif text in tuple("‖|/.∂∇") and node.get("stretchy") != "true":
        node.attrib.update(lspace="0", rspace="0", stretchy="false")
    elif text in ("*", "⟺", "⟹"):
        node.tag, node.text = "mo", text.replace("*", "∗")
    elif text in ("cos", "sin", "exp", "ln", "log", "max", "min", "sign"):
        node.tag = "mo"
        node.attrib.update(lspace="0.1em", rspace="0.15em")
    elif len(text) == 1 and "Α" <= text <= "Ω":  # Greek capitals stand upright
        node.set("mathvariant", "normal")


def _styled(letter: str, variant: str) -> str:
    name = re.sub("LATIN |GREEK |LETTER ", "", unicodedata.name(letter))
    return unicodedata.lookup(f"MATHEMATICAL {variant.replace('-', ' ').upper()} {name}")
