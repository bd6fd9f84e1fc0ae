#import "style.typ": *

#let lookup(found) = {
  let count = found.headings.len()
  let brief = count == 2 and found.rows.all(row => row.cells.all(cell => cell.len() < 24))
  if found.caption != "" { block(sticky: true, below: 1mm, emph(found.caption)) }
  table(
    columns: if brief { (1fr, auto) } else { (auto,) * (count - 1) + (1fr,) },
    align: (x, _) => if brief and x == 1 { right } else { left },
    inset: (x, _) => (y: 0.9mm, left: if x > 0 { 2mm } else { 0mm }, right: 0mm),
    stroke: (_, y) => if y > 0 { (top: hair) },
    table.header(..found.headings.map(heading => text(weight: "bold", fill: dim, heading))),
    ..found.rows.map(row => (row.label, ..row.cells)).flatten(),
  )
}

#let difficulty(roll) = {
  let colour = tint(roll.tint, otherwise: dim)
  block(width: 100%, stroke: (left: 1.5pt + colour), inset: (left: 2mm, y: 0.4mm), {
    set par(spacing: 1.6mm)
    if roll.purpose != "" { par(text(fill: dim, emph(roll.purpose))) }
    par(strong[#text(fill: colour)[#roll.label:] #roll.headline])
    roll.tables.map(lookup).join()
    roll.notes.map(par).join()
  })
}

#let head(power) = block(sticky: true, below: 0mm, {
  let colours = power.skills.map(tint)
  block(below: 0mm, grid(columns: colours.map(_ => 1fr), rows: 1.2mm, ..colours.map(fill => grid.cell(fill: fill)[])))
  let skills = power.skills.map(skill => caps(skill, size: 5.8pt, fill: tint(skill)))
  block(above: 0mm, fill: wash, inset: (x: 2.6mm, y: 2mm), grid(
    columns: (1fr, auto), column-gutter: 2mm, align: horizon,
    heading(level: 2, power.name), skills.join(h(1.4mm)),
  ))
})

#let badge(mark) = box(stroke: hair, radius: 1mm, inset: (x: 1mm), outset: (y: 0.7mm), caps(mark, size: 5.3pt))

#let card(power) = block(width: 100%, stroke: edge, radius: 1.6mm, clip: true, {
  head(power)
  block(above: 0mm, width: 100%, inset: 2.6mm, {
    par[#emph(power.summary) #power.marks.map(badge).join(" ")]
    power.difficulties.map(difficulty).join()
    grid(
      columns: (auto, 1fr), column-gutter: 2.5mm, row-gutter: 1.5mm,
      ..power.facts.map(fact => (text(fill: dim, fact.label), fact.text)).flatten(),
    )
    power.warnings.map(warning => par(text(fill: tints.dark, weight: "bold", warning))).join()
    if power.description != () { line(length: 100%, stroke: hair) }
    power.description.map(par).join()
    power.tables.map(lookup).join()
  })
})

// Measuring every card would double the memory, and only a wordy one can outgrow its column.
#let placed(power) = {
  let brief = json.encode(power, pretty: false).len() < 1800 and power.description.len() < 8
  block(spacing: 3.5mm, breakable: not brief, if brief { card(power) } else { whole(card(power), up-to: 1) })
}

#let cards(powers, tables) = {
  set text(size: 7.4pt)
  set block(spacing: 2.4mm)
  show heading: set text(size: 10pt)
  block(above: 6mm, below: 4mm, breakable: false, {
    ruled("Powers")
    grid(columns: (1fr,) * calc.max(3, tables.len()), column-gutter: 6mm, ..tables.map(lookup))
  })
  columns(2, gutter: 4mm, powers.map(placed).join())
}
