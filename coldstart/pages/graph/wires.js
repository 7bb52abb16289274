// The curves from a file to those of its neighbours that are scrolled into view.

const SVG = "http://www.w3.org/2000/svg";

/** Draws in the gutter to the left of a level, starting at the height of `source`. */
function drawWires(level, source) {
  const gutter = level.querySelector(".wires");
  const area = gutter.getBoundingClientRect();
  if (!area.width) return;
  const middleOf = (node) => {
    const { top, height } = node.getBoundingClientRect();
    return top + height / 2;
  };
  const { top, bottom } = level.querySelector(".rows").getBoundingClientRect();
  const start = clamp(middleOf(source), top, bottom) - area.top;
  const bend = area.width / 2;
  const wires = [];
  for (const row of level.querySelectorAll(".neighbour")) {
    const middle = middleOf(row);
    if (middle > bottom) break;
    if (middle < top) continue;
    const end = middle - area.top;
    const wire = document.createElementNS(SVG, "path");
    wire.setAttribute("d", `M0 ${start} C${bend} ${start} ${bend} ${end} ${area.width} ${end}`);
    wire.style.stroke = row.style.getPropertyValue("--wire");
    wire.classList.toggle("strong", row.matches("[aria-current], :hover, :focus-visible"));
    wires.push(wire);
  }
  const drawing = document.createElementNS(SVG, "svg");
  fill(gutter, fill(drawing, wires));
}
