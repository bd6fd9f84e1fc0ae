// Puts a page in place of the one that is open, so that axe and the stylesheet are parsed once, and lists its faults.
() => {
  const root = document.documentElement;
  const COLOUR_RULES = ["color-contrast", "link-in-text-block"];
  const OTHER_RULES = { rules: Object.fromEntries(COLOUR_RULES.map((id) => [id, { enabled: false }])) };
  const CHANCES = 3; // for a look that axe can't judge, which is often because a bar is over it on that page
  const tries = new Map();

  const run = (context, options) => axe.run(context, { ...options, selectors: false, elementRef: true });
  const faultsOf = ({ violations }) => violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)}`);
  const hasText = (element) => [...element.childNodes].some((node) => node.data?.trim());

  // Measuring contrast is slow, so each look (a text's colour and size, on its backgrounds) is measured once.
  function newLooks(element, found = new Map(), beneath = "") {
    const { display, clipPath, backgroundColor, opacity, color, fontSize, textDecorationLine } = getComputedStyle(element);
    if (display === "none" || clipPath !== "none") return found;
    if (backgroundColor !== "rgba(0, 0, 0, 0)" || opacity < 1) beneath += backgroundColor + opacity;
    const inProse = element.matches("a") && hasText(element.parentElement) && textDecorationLine;
    const look = [beneath, color, parseFloat(fontSize) > 18, inProse].join();
    const shows = hasText(element) || element.matches("input, select, textarea");
    if (shows && !found.has(look) && !(tries.get(look) >= CHANCES)) found.set(look, element);
    for (const child of element.children) newLooks(child, found, beneath);
    return found;
  }

  async function inBothThemes(part) {
    const faults = [];
    for (const theme of ["light", "dark"]) {
      root.dataset.theme = theme;
      const looks = newLooks(part);
      if (!looks.size) continue;
      const results = await run({ include: [...looks.values()] }, { runOnly: COLOUR_RULES });
      const judged = new Set([...results.passes, ...results.violations].flatMap(({ nodes }) => nodes.map((node) => node.element)));
      for (const [look, element] of looks) tries.set(look, judged.has(element) ? CHANCES : (tries.get(look) ?? 0) + 1);
      faults.push(...faultsOf(results).map((fault) => `${theme} ${fault}`));
    }
    return faults;
  }

  function sideways() {
    if (root.scrollWidth <= root.clientWidth) return [];
    const juts = (element) => element.getBoundingClientRect().left + element.scrollWidth > root.clientWidth + 1;
    const scrolls = (element) => element !== root && (getComputedStyle(element).overflowX !== "visible" || scrolls(element.parentElement));
    const culprit = [...document.body.querySelectorAll("*")].findLast((element) => juts(element) && !scrolls(element));
    return [`scrolls sideways: ${culprit?.outerHTML.slice(0, 200)}`];
  }

  window.inspect = async (html) => {
    const page = new DOMParser().parseFromString(html, "text/html");
    for (const unseen of page.querySelectorAll("script, noscript")) unseen.remove();
    for (const fold of page.querySelectorAll("details")) fold.open = true;
    document.title = page.title;
    document.querySelector("[name=viewport]").replaceWith(page.querySelector("[name=viewport]"));
    root.lang = page.documentElement.lang;
    document.body.replaceWith(page.body);
    // axe passes over text on a gradient. This is the gradient at its brightest.
    document.body.style.background = "var(--glow)";

    const faults = [...sideways(), ...faultsOf(await run(document, { ...OTHER_RULES, resultTypes: ["violations"] }))];
    faults.push(...(await inBothThemes(document.body)));
    for (const menu of document.querySelectorAll("[popover]")) {
      menu.showPopover();
      faults.push(...sideways(), ...(await inBothThemes(menu)));
    }
    return faults;
  };
}
