"use strict";
const byId = id => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const nodes = data.nodes;
const canvas = document.querySelector("canvas");
const pen = canvas.getContext("2d");
const view = { x: 0, y: 0, scale: 1, fitted: 1 };
let selected = null, found = new Set(), drag = null, pending = false;

for (const node of nodes) node.neighbours = new Set();
const links = data.links.map(([from, to, style, bend]) => ({ from: nodes[from], to: nodes[to], style, bend }));
for (const { from, to } of links) {
  from.neighbours.add(to);
  to.neighbours.add(from);
}

const screenX = node => node.x * view.scale + view.x;
const screenY = node => node.y * view.scale + view.y;
// Marks grow more slowly than distances, so that zooming in opens up a cluster.
const growth = () => Math.min(view.fitted, 1.5) * Math.min((view.scale / view.fitted) ** 0.4, 3);
const inFocus = node => selected ? node === selected || selected.neighbours.has(node) : !found.size || found.has(node);

function fit() {
  const xs = nodes.map(node => node.x), ys = nodes.map(node => node.y);
  const left = Math.min(...xs) - 40, right = Math.max(...xs) + (data.directed ? 150 : 50);
  const top = Math.min(...ys) - 16, bottom = Math.max(...ys) + 16;
  view.scale = view.fitted = Math.min(canvas.clientWidth / (right - left), canvas.clientHeight / (bottom - top), 2);
  centre((left + right) / 2, (top + bottom) / 2);
}

function centre(x, y) {
  view.x = canvas.clientWidth / 2 - x * view.scale;
  view.y = canvas.clientHeight / 2 - y * view.scale;
  redraw();
}

function zoom(factor, x = canvas.clientWidth / 2, y = canvas.clientHeight / 2) {
  factor = Math.min(Math.max(view.scale * factor, view.fitted / 3), view.fitted * 60) / view.scale;
  view.x = x + (view.x - x) * factor;
  view.y = y + (view.y - y) * factor;
  view.scale *= factor;
  redraw();
}

function redraw() {
  if (!pending) requestAnimationFrame(draw);
  pending = true;
}

function drawLink(link) {
  const style = data.pens[link.style], touched = link.from === selected || link.to === selected;
  const x0 = screenX(link.from), y0 = screenY(link.from), x1 = screenX(link.to), y1 = screenY(link.to);
  const bendX = (x0 + x1) / 2 - link.bend * view.scale, bendY = (y0 + y1) / 2;
  pen.globalAlpha = touched || (!selected && !found.size) ? 1 : 0.25;
  pen.strokeStyle = touched ? style.color.slice(0, 7) : style.color;
  pen.lineWidth = style.width * growth() + (touched ? 0.5 : 0);
  pen.beginPath();
  pen.moveTo(x0, y0);
  if (link.bend) pen.quadraticCurveTo(bendX, bendY, x1, y1);
  else pen.lineTo(x1, y1);
  pen.stroke();
  if (!data.directed) return;
  const tip = -link.to.r * growth() - 1;
  pen.save();
  pen.translate(x1, y1);
  pen.rotate(Math.atan2(y1 - bendY, x1 - bendX));
  pen.fillStyle = "#5f5f5f";
  pen.fill(new Path2D(`M${tip} 0l-8 3.2v-6.4z`));
  pen.restore();
}

function drawNode(node) {
  const marked = node === selected || found.has(node);
  pen.globalAlpha = inFocus(node) ? 1 : 0.2;
  pen.fillStyle = node.c;
  pen.strokeStyle = marked ? "#000" : "#5f5f5f";
  pen.lineWidth = marked ? 2.5 : 0.6;
  pen.beginPath();
  pen.arc(screenX(node), screenY(node), node.r * growth(), 0, 2 * Math.PI);
  pen.fill();
  pen.stroke();
}

const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
const around = (x, y, across, down) => ({ left: x - across, right: x + across, top: y - down, bottom: y + down });
const sides = [[1, 0], [-1, 0], [0, -1], [0, 1], [1, -1], [-1, -1], [1, 1], [-1, 1]];

// labelBox returns the side of a node that is free of labels and covers the fewest nodes.
function labelBox(node, width, labels, discs) {
  const x = screenX(node), y = screenY(node), half = width / 2 + 1;
  const reach = node.r * growth() + 2, near = discs.filter(disc => overlap(disc, around(x, y, reach + width + 2, reach + 12)));
  let best = null, fewest = Infinity;
  for (const [across, down] of sides) {
    const gap = across && down ? 0.7 * reach : reach;
    const box = around(x + across * (gap + half), y + down * (gap + 6), half, 6);
    const covered = near.filter(disc => overlap(disc, box)).length;
    if (covered < fewest && !labels.some(label => overlap(label, box))) [best, fewest] = [box, covered];
  }
  return best;
}

// Labels go to the most important nodes first, wherever one fits; zooming in shows more.
function drawLabels() {
  const labels = [], screen = { left: 0, top: 0, right: canvas.clientWidth, bottom: canvas.clientHeight };
  const most = selected || found.size || view.scale > 1.2 * view.fitted ? 200 : data.labelled;
  const disc = node => around(screenX(node), screenY(node), 0.85 * node.r * growth(), 0.85 * node.r * growth());
  const shown = [...new Set([...(selected ? [selected] : []), ...data.ranking.map(i => nodes[i])])].filter(node => inFocus(node) && overlap(disc(node), screen));
  const discs = shown.map(disc);
  Object.assign(pen, { globalAlpha: 1, font: "11px Arial, sans-serif", textBaseline: "middle", lineJoin: "round", lineWidth: 3, strokeStyle: "#fff", fillStyle: "#222" });
  for (const node of shown.slice(0, most)) {
    const text = node.l.length > 48 ? node.l.slice(0, 47) + "…" : node.l;
    const box = labelBox(node, pen.measureText(text).width, labels, discs);
    if (!box) continue;
    labels.push(box);
    pen.strokeText(text, box.left + 1, box.top + 6.5);
    pen.fillText(text, box.left + 1, box.top + 6.5);
  }
}

function draw() {
  pending = false;
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  pen.scale(devicePixelRatio, devicePixelRatio);
  links.forEach(drawLink);
  nodes.forEach(drawNode);
  drawLabels();
}

function select(node) {
  selected = node;
  byId("details").hidden = !node;
  if (node) {
    const table = document.createElement("table");
    const neighbours = [...node.neighbours].map(other => other.l);
    const linked = neighbours.slice(0, 20).join(", ") + (neighbours.length > 20 ? ", …" : "");
    for (const [name, value] of [...data.columns.map((name, i) => [name, node.d[i]]), ["drawn links", linked]]) {
      const row = table.insertRow();
      row.appendChild(document.createElement("th")).textContent = name;
      row.insertCell().textContent = value;
    }
    byId("details").replaceChildren(table);
  }
  redraw();
}

function nodeAt(event) {
  const distance = node => Math.hypot(screenX(node) - event.offsetX, screenY(node) - event.offsetY) - node.r * growth();
  return nodes.reduce((best, node) => distance(node) < (best ? distance(best) : 4) ? node : best, null);
}

canvas.onpointerdown = event => {
  drag = { node: nodeAt(event), x: event.clientX, y: event.clientY, moved: false };
  canvas.setPointerCapture(event.pointerId);
};
canvas.onpointermove = event => {
  if (!drag) {
    const node = nodeAt(event);
    canvas.title = node ? node.l : "";
    canvas.style.cursor = node ? "pointer" : "grab";
    return;
  }
  const dx = event.clientX - drag.x, dy = event.clientY - drag.y;
  if (!drag.moved && Math.hypot(dx, dy) < 3) return;
  const [target, scale] = drag.node ? [drag.node, view.scale] : [view, 1];
  target.x += dx / scale;
  target.y += dy / scale;
  Object.assign(drag, { x: event.clientX, y: event.clientY, moved: true });
  redraw();
};
canvas.onpointerup = () => {
  if (drag && !drag.moved) select(drag.node);
  drag = null;
};
canvas.onpointercancel = () => { drag = null; };
// Until the picture is clicked, the wheel goes on scrolling the notebook.
canvas.addEventListener("wheel", event => {
  if (!document.hasFocus() && !event.ctrlKey) return;
  event.preventDefault();
  zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), event.offsetX, event.offsetY);
}, { passive: false });

byId("search").oninput = event => {
  const words = event.target.value.toLowerCase().split(/[\s,]+/).filter(Boolean);
  const names = node => [node.l.toLowerCase(), node.d[0].toLowerCase()];
  found = new Set(nodes.filter(node => words.some(word => names(node).some(name => name.includes(word)))));
  byId("found").textContent = words.length ? `${found.size} found` : "";
  const exact = words.length === 1 && [...found].find(node => names(node).includes(words[0]));
  select(exact || (found.size === 1 ? [...found][0] : null));
  if (selected && view.scale > view.fitted) centre(selected.x, selected.y);
};
byId("in").onclick = () => zoom(1.5);
byId("out").onclick = () => zoom(1 / 1.5);
byId("fit").onclick = fit;
byId("title").textContent = data.title;
byId("note").textContent = data.note;
if (data.legend) Object.assign(byId("legend"), { src: data.legend, hidden: false });
new ResizeObserver(fit).observe(canvas);
