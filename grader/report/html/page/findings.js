// The list of findings, and the picture of a race.

function toneOf(finding) {
  return finding.severity === 'error' ? 'bad' : 'warn';
}

function citation({line, source}) {
  return html('code', {}, `${line} | ${source.trim()}`);
}

// The barriers of the kernel that holds `place`, in the order of their lines.
function barriersNear(place, lines) {
  const inFile = lines.filter(line => line.file === place.file);
  const kernel = inFile.find(line => line.line === place.line)?.kernel;
  return inFile.filter(line => line.kernel === kernel && line.barriers);
}

// The first location's note names both parties, each followed by what it does.
function partiesOf(finding) {
  const [first, second = first] = finding.locations;
  const party = /(thread [\d(,)]+(?: of block [\d(,)]+)?) [a-z ]*?(read|writ|updat)/g;
  const named = [...finding.locations.map(place => place.note).join(' ').matchAll(party)];
  const verbs = {read: 'reads', writ: 'writes', updat: 'updates'};
  return [first, second].map((place, i) => ({
                               place,
                               who: named[i]?.[1] ?? ['one thread', 'another thread'][i],
                               verb: verbs[named[i]?.[2]] ?? 'uses',
                             }));
}

function barrierRow(barrier, otherwise) {
  if (!barrier) return html('div', {class: 'across idle'}, otherwise);
  return html('div', {class: 'across good'}, 'All threads of a block meet at ', citation(barrier));
}

function accessBox({place, verb}, column) {
  const attributes = {class: 'act', style: `grid-column: ${column}`};
  return html('div', attributes, html('div', {}, `${verb} the bytes`), citation(place));
}

function gapText(parties, wraps) {
  const blocks = parties.map(party => party.who.match(/block .*/)?.[0]);
  if (blocks[0] && blocks[1] && blocks[0] !== blocks[1])
    return 'They are in different blocks, which no barrier joins, so either may come first';
  if (wraps) return 'The loop goes round with no barrier, so the second may overtake the first';
  return 'No barrier lies between them, so either may come first';
}

function racePicture(finding, lines) {
  const parties = partiesOf(finding).sort((a, b) => a.place.line - b.place.line);
  const barriers = barriersNear(parties[0].place, lines);
  // Accesses that race though a barrier stands between their lines are a round of a loop apart.
  const wraps =
      barriers.some(({line}) => line > parties[0].place.line && line < parties[1].place.line);
  const [first, second] = wraps ? parties.reverse() : parties;
  const block = parties.map(({who}) => who.match(/ of block .*/)?.[0]).find(Boolean) ?? '';
  const heading = ({who}) => html('div', {class: 'who'}, who.includes('block') ? who : who + block);
  return html(
      'div', {class: 'race'}, parties.map(heading),
      barrierRow(barriers.filter(({line}) => line < first.place.line).pop(), 'No barrier above'),
      accessBox(first, 1), html('div', {class: 'across gap bad'}, gapText(parties, wraps)),
      accessBox(second, 2),
      barrierRow(barriers.find(({line}) => line > second.place.line), 'No barrier below'));
}

function findingCard(finding, lines) {
  const isRace = /^(shared|global)-race$/.test(finding.kind) && finding.locations.length > 0;
  const cited = place =>
      [html(
           'p', {}, html('span', {class: 'dim'}, `${place.file.split('/').pop()}:`),
           citation(place)),
       paragraph(place.note),
  ];
  return [
    html(
        'div', {class: `note ${toneOf(finding)}`},
        html('strong', {}, paragraph(`${finding.severity}: ${finding.message} [${finding.kind}]`)),
        finding.locations.map(cited), paragraph(finding.advice),
        finding.repeats > 0 && paragraph(`${grouped(finding.repeats)} more like it.`, 'dim')),
    isRace && racePicture(finding, lines),
  ];
}

function findingsSection(findings, lines) {
  if (!findings.length) return null;
  return section('findings', 'Findings', findings.map(finding => findingCard(finding, lines)));
}
