// A grid of coloured cells, one of which the pointer or the arrow keys can pick.

const CELLS_WIDTH = 860, CELLS_HEIGHT = 520, LARGEST_CELL = 26, MAX_PIXELS_A_SIDE = 2048;
const SMALLEST_RULED_CELL = 8;

function cssColour([red, green, blue]) {
  return `rgb(${red}, ${green}, ${blue})`;
}

// `colourOf(column, row)` gives [red, green, blue], or nothing for a cell that does not exist.
function paint(columns, rows, colourOf, attributes) {
  const width = Math.min(columns, MAX_PIXELS_A_SIDE), height = Math.min(rows, MAX_PIXELS_A_SIDE);
  const canvas = html('canvas', {width, height, role: 'img', ...attributes});
  const image = new ImageData(width, height), {data} = image;
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at += 4) {
      const colour = colourOf(Math.floor(x * columns / width), Math.floor(y * rows / height));
      if (!colour) continue;
      data[at] = colour[0];
      data[at + 1] = colour[1];
      data[at + 2] = colour[2];
      data[at + 3] = 255;
    }
  }
  canvas.getContext('2d').putImageData(image, 0, 0);
  return canvas;
}

function cellMap({columns, rows, colourOf, describe, title, start = [0, 0]}) {
  const said = readout(), cursor = html('div', {class: 'cursor'});
  const within = (value, count) => Math.max(0, Math.min(count - 1, Math.floor(value)));
  let column, row;
  function choose(x, y) {
    [column, row] = [within(x, columns), within(y, rows)];
    cursor.style.cssText = `left: ${100 * column / columns}%; top: ${100 * row / rows}%; ` +
        `width: ${100 / columns}%; height: ${100 / rows}%`;
    said.textContent = describe(column, row);
  }
  const onpointermove = event => choose(
      event.offsetX / event.target.clientWidth * columns,
      event.offsetY / event.target.clientHeight * rows);
  const onkeydown = event => {
    const step = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [
                    0, 1
                  ]}[event.key];
    if (!step) return;
    event.preventDefault();
    const far = event.shiftKey ? 16 : 1;
    choose(column + far * step[0], row + far * step[1]);
  };
  // Cells are square, unless that would leave a sliver.
  const cell = Math.min(LARGEST_CELL, CELLS_WIDTH / columns, CELLS_HEIGHT / rows);
  const width = Math.max(cell * columns, LARGEST_CELL),
        height = Math.max(cell * rows, LARGEST_CELL);
  const canvas = paint(columns, rows, colourOf, {
    tabindex: 0,
    style: `aspect-ratio: ${width} / ${height}`,
    'aria-label': title,
    onpointermove,
    onpointerdown: onpointermove,
    onkeydown,
  });
  choose(...start);
  const lines = cell >= SMALLEST_RULED_CELL &&
      html('div', {class: 'ruled', style: `background-size: ${100 / columns}% ${100 / rows}%`});
  return [html('div', {class: 'cells', style: `width: ${width}px`}, canvas, lines, cursor), said];
}
