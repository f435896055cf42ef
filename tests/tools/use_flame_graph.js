// Appended to a flame graph's page: uses its controls, and leaves what it saw in the document.
{
  const all = (selector) => [...document.querySelectorAll(selector)];
  const texts = (selector) => all(selector).map((item) => item.textContent);
  const enter = (selector, value, event) => Object.assign(all(selector)[0], { value }).dispatchEvent(new Event(event));
  const colours = () => all("#graph div").map((frame) => frame.style.background);

  const seen = { table: texts("td.name"), frames: texts("#graph div"), images: document.images.length };
  seen.colours = { language: colours() };
  enter("#colour", "tier", "change");
  seen.colours.tier = colours();
  enter("#search", "<IMG", "input");
  seen.searched = { table: texts("td.name").sort(), frames: texts("#graph .match") };
  all("#graph .match").at(-1).click();
  seen.zoomed = texts("#graph div");
  all("#reset")[0].click();
  seen.reset = texts("#graph div");
  document.body.append(Object.assign(document.createElement("output"), { textContent: JSON.stringify(seen) }));
}
