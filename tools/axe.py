"""Find accessibility faults in a page with axe-core, which npm fetches once for each run."""

from functools import cache
from typing import Any

from liarlab.hosting.tools import from_npm

VERSION = "4.14.1"
FAULTS = """async include => {
    // A colour is judged as it is once its transition has ended.
    document.getAnimations().forEach(each => each.transitionProperty && each.finish())
    // JupyterLab's body is 0 px tall and hides its overflow, so axe would take all text for hidden.
    if (!document.body.clientHeight) document.body.style.overflow = 'visible'
    const { violations, inapplicable } = await axe.run({include})
    if (inapplicable.some(rule => rule.id === 'color-contrast')) return ['axe saw no text']
    return violations.flatMap(
        rule => rule.nodes.map(node => `${rule.id}: ${node.html} ${node.failureSummary}`))
}"""


@cache
def script() -> str:
    return from_npm("axe-core", VERSION, ["axe.min.js"])["axe.min.js"].decode()


def violations(page: Any, selector: str = "html") -> list[str]:
    """One line for each fault in the elements that `selector` names."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(script())
    return list(page.evaluate(FAULTS, [selector]))
