// The findings table. Users' text reaches the page only as text nodes.
(async () => {
  const PAGE = 25;
  const get = (id) => document.getElementById(id);
  const bytes = Uint8Array.from(atob(get("data").textContent), (char) => char.charCodeAt(0));
  const unzipped = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const data = await new Response(unzipped).json();
  const all = data.group.map((_, row) => row);
  const rates = (adverse, rows) => all.map((row) => adverse[row] / rows[row]);
  data.groupRate = rates(data.groupAdverse, data.groupRows);
  data.contextRate = rates(data.contextAdverse, data.contextRows);

  const spelled = (items) => items.map((item) => data.items[item][0]).sort().join(" & ");
  const label = (row) =>
    data.groups[data.group[row]][0] +
    (data.context[row].length ? " among " + spelled(data.context[row]) : "") +
    (data.proxy[row].length ? " through " + spelled(data.proxy[row]) : "");
  const kind = (row) => (data.proxy[row].length ? "indirect" : "direct");
  const predicate = (row) => {
    const items = [...data.context[row], ...data.proxy[row]].map((item) => data.items[item][1]);
    const group = kind(row) === "direct" ? data.groups[data.group[row]][1] : "";
    return [group, ...items, data.groups[data.group[row]][2], data.counted].filter(Boolean).join(" AND ");
  };
  const labels = () => (data.label ??= all.map((row) => label(row).toLowerCase()));

  const element = (tag, className, ...children) => {
    const made = Object.assign(document.createElement(tag), { className });
    made.append(...children);
    return made;
  };
  const number = (value) => value.toLocaleString("en");
  const percent = (share) => (100 * share).toFixed(1) + "%";
  const line = (row) =>
    element(
      "tr",
      "",
      element("td", "", element("span", "kind " + kind(row), kind(row)), " " + label(row), element("code", "", predicate(row))),
      ...[
        number(data.groupRows[row]),
        percent(data.groupRate[row]),
        percent(data.contextRate[row]),
        data.value[row] >= 1e8 ? "unbounded" : (data.value[row] / 100).toFixed(2),
        number(data.affected[row]),
        data.significant[row] ? "yes" : "no",
      ].map((text) => element("td", "n", text)),
    );

  let order = all, shown = all, start = 0;
  function draw() {
    const page = shown.slice(start, start + PAGE);
    get("findings").tBodies[0].replaceChildren(...page.map(line));
    get("status").textContent = shown.length
      ? `${number(start + 1)} to ${number(start + page.length)} of ${number(shown.length)}. ` +
        "Under each is the SQL that selects its rows."
      : "No finding matches.";
    get("previous").disabled = start === 0;
    get("next").disabled = start + PAGE >= shown.length;
  }
  function filter() {
    const words = get("filter").value.toLowerCase().split(/\s+/).filter(Boolean);
    const wanted = get("kind").value;
    shown = order.filter((row) => (!wanted || kind(row) === wanted) && words.every((word) => labels()[row].includes(word)));
    start = 0;
    draw();
  }
  get("controls").addEventListener("input", filter);
  get("controls").addEventListener("submit", (event) => event.preventDefault());
  get("previous").addEventListener("click", () => { start -= PAGE; draw(); });
  get("next").addEventListener("click", () => { start += PAGE; draw(); });
  for (const button of document.querySelectorAll("#findings th button")) {
    button.addEventListener("click", () => {
      const key = button.dataset.key, was = button.parentElement.getAttribute("aria-sort");
      const ascending = was ? was === "descending" : key === "label";
      for (const heading of document.querySelectorAll("#findings th")) heading.removeAttribute("aria-sort");
      button.parentElement.setAttribute("aria-sort", ascending ? "ascending" : "descending");
      const values = key === "label" ? labels() : data[key], sign = ascending ? 1 : -1;
      order = [...all].sort((a, b) => (values[a] < values[b] ? -sign : values[a] > values[b] ? sign : a - b));
      filter();
    });
  }
  draw();
})();
