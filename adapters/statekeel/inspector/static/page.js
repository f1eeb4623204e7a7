// Every page works without this script. It adds the keys, and keeps a stream's page up to date.

const POLL_MS = 500;
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

function showCurrentStep() {
  for (const step of all("[aria-current=step]")) step.scrollIntoView({ block: "nearest" });
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, textarea")) return;
  const target = all("[data-keys]").find((each) => each.dataset.keys.split(" ").includes(event.key));
  if (!target) return;
  event.preventDefault();
  if (target.matches("a")) target.click();
  else target.select();
});

async function get(address) {
  const response = await fetch(address);
  if ([403, 502, 503, 504].includes(response.status)) throw new Error("It may answer later.");
  return response.text();
}

// A fold or a control is known by its place, so that it can be found again in the new page.
function placeOf(element) {
  const names = [element.id, element.getAttribute("href"), element.getAttribute("name"), element.tagName];
  for (let row = element; (row = row.parentElement?.closest(".fields > div")); ) names.push(row.firstChild.textContent);
  return names.join(" ");
}

async function refresh() {
  const page = new DOMParser().parseFromString(await get(location.href), "text/html");
  const open = new Set(all("details[open]").map(placeOf));
  const focused = placeOf(document.activeElement);
  const scrolled = document.querySelector("#detail")?.scrollTop ?? 0;
  for (const fold of all("details", page)) fold.open = open.has(placeOf(fold));
  document.title = page.title;
  document.body.replaceChildren(...page.body.children);
  all("a, summary").find((each) => placeOf(each) === focused)?.focus({ preventScroll: true });
  document.querySelector("#detail")?.scrollTo(0, scrolled);
  showCurrentStep();
}

async function follow() {
  for (let main; (main = document.querySelector("main[data-source], main[aria-busy]")); ) {
    try {
      if (!main.ariaBusy) await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      if (document.hidden && !main.ariaBusy) continue;
      const isStale = main.ariaBusy || (await get(main.dataset.source)) !== main.dataset.pulse;
      document.body.classList.remove("offline");
      if (isStale && (main.ariaBusy || !document.activeElement.matches("input"))) await refresh();
    } catch {
      document.body.classList.add("offline");
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
  }
}

showCurrentStep();
follow();
