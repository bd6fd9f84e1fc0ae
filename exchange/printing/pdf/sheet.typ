// Draws an `exchange.printing.printout.parts.Printout`.

#import "style.typ": *
#import "cards.typ": cards
#import "journal.typ": journal

#let sheet = json("sheet.json")
#let body = sheet.body

#set document(title: sheet.name)
#set text(font: ("Noto Sans", "Libertinus Serif", "DejaVu Sans Mono"), size: 8.5pt, fill: ink)
#set par(leading: 0.55em, spacing: 2.4mm)
#set block(spacing: gap)
#set page(
  paper: (a4: "a4", letter: "us-letter").at(sheet.paper),
  margin: margin,
  footer: context text(size: 6.5pt, fill: dim, grid(
    columns: (1fr, auto), column-gutter: 8mm, [#sheet.name · #sheet.dateline], counter(page).display("1 / 1", both: true),
  )),
)
#show heading: it => it.body
#show regex("[\p{Cc}--\n]"): " "
// A word too long for its box may break anywhere.
#show regex("[^\s\u{200b}]{24,}"): word => word.text.clusters().join("\u{200b}")

#let header = {
  let letters = sheet.name.clusters().len()
  let words = {
    if sheet.byline != "" { block(below: 3mm, caps(sheet.byline, size: 7.5pt)) }
    show heading: set text(size: if letters > 60 { 15pt } else if letters > 26 { 19pt } else { 28pt }, tracking: -0.01em)
    block(heading(sheet.name))
    block(above: 4mm, line(length: 16mm, stroke: 2pt + gold))
    if sheet.quote != "" { text(size: 9.5pt, fill: dim, emph(sheet.quote.replace(regex("\s+"), " "))) }
  }
  if sheet.pictured {
    let portrait = box(radius: 2mm, clip: true, stroke: edge, image("portrait.jpg", width: 26mm, alt: "Portrait"))
    grid(columns: (1fr, auto), column-gutter: 6mm, align: horizon, words, portrait)
  } else { words }
}

#let figures(all) = grid(
  columns: all.map(figure => calc.max(1, figure.value.len() / 8) * 1fr),
  column-gutter: 2mm,
  ..all.map(figure => block(
    width: 100%, inset: 2.2mm, radius: 1.6mm,
    fill: if figure.tint in tints { tint(figure.tint).lighten(91%) } else { wash },
    stack(spacing: 2mm, text(size: 7pt, fill: dim, figure.label), text(size: 15pt, weight: "bold", fill: tint(figure.tint), figure.value)),
  )),
)

#let track(found) = block(width: 100%, stroke: edge, radius: 1.6mm, inset: (x: 2.6mm, y: 2.2mm), {
  caps(found.title, size: 7.5pt, fill: ink)
  for each in found.boxes {
    h(1fr)
    box[#box(square(size: 3mm, radius: 0.5mm, stroke: edge, fill: if each.ticked { ink }), baseline: 0.45mm)#h(1.4mm)#each.label]
  }
})

#let entry(found, value: strong) = {
  set text(fill: dim) if found.faint
  let label = if found.inset { pad(left: 3mm, emph(found.label)) } else { found.label }
  grid(
    columns: (1fr, auto), column-gutter: 2mm, row-gutter: 1.2mm,
    label, if found.faint { found.value } else { value(found.value) },
    ..if found.note != "" { (grid.cell(colspan: 2, small(found.note)),) },
  )
}

// Side by side and of one height, with empty lines for a pencil.
#let blocks(across) = layout(space => {
  let (width, pitch) = ((space.width - 2 * gap) / 3, 4.9mm)
  let rule(content) = block(width: 100%, spacing: 0mm, inset: (y: 1.38mm), stroke: (bottom: hair), content)
  let written(found) = found.lines.map(each => rule(entry(each))).join()
  let height(found) = measure(block(written(found)), width: width - 5.2mm).height
  let depth = calc.max(3 * pitch, ..across.map(height)) + pitch
  let fits = depth < space.height * 0.8
  let drawn(found) = block(width: 100%, stroke: edge, radius: 1.6mm, clip: true, {
    block(fill: wash, below: 0mm, inset: (x: 2.6mm, y: 2.3mm), grid(
      columns: (1fr, auto), align: horizon, rows: 3.3mm,
      caps(found.title, size: 8.5pt, fill: ink), text(size: 13pt, weight: "bold", found.value),
    ))
    block(above: 0mm, height: if fits { depth + 2.6mm } else { auto }, inset: (x: 2.6mm, top: 0.4mm), {
      written(found)
      if fits { range(calc.floor((depth - height(found)) / pitch + 0.1)).map(_ => rule(v(pitch - 2.76mm))).join() }
    })
  })
  block(breakable: not fits, grid(columns: (1fr,) * 3, column-gutter: gap, ..across.map(drawn)))
})

#let panel(found) = whole(up-to: 0.25, {
  ruled(found.title)
  if found.figures != () { block(sticky: found.lines != (), below: 1.5mm, found.figures.chunks(6).map(figures).join()) }
  abreast(found.lines.map(entry.with(value: small)))
})

#let listing(found) = whole(up-to: 0.15, {
  let (title, ..headings) = found.headings
  if headings == () {
    let (plain, noted) = (found.rows.filter(row => row.note.len() <= 80), found.rows.filter(row => row.note.len() > 80))
    let item(row) = [#row.label #small(row.note)]
    ruled(title)
    v(-1.6mm)
    block(spacing: 0mm, abreast(plain.map(item)))
    noted.map(row => block(width: 100%, spacing: 0mm, inset: (y: 1.3mm), stroke: (bottom: hair), item(row))).join()
  } else {
    table(
      // One table's columns stand under another's.
      columns: (27%, 25%, 21%, 20%).slice(0, headings.len()) + (1fr,),
      stroke: none,
      inset: (left: 0mm, right: 2mm, y: 1.4mm),
      table.header(caps(title, size: 7.5pt, fill: ink), ..headings.map(small), table.hline(stroke: edge)),
      ..found.rows.map(row => (
        strong(row.label),
        ..row.cells,
        ..if row.note != "" { (table.cell(colspan: headings.len() + 1, inset: (top: 0mm), small(row.note)),) },
        table.hline(stroke: hair),
      )).flatten(),
    )
  }
})

#let passage(found) = {
  set par(leading: 0.65em, spacing: 3.6mm)
  ruled(found.label)
  paragraphs(found.text)
}

// Short passages stand two abreast, and a long one has the page's width.
#let passages(all) = {
  let (rows, waiting) = ((), false)
  for found in all {
    let short = found.text.len() < 700 and found.text.matches("\n").len() < 10
    if short and waiting { rows.last().push(found) } else { rows.push((found,)) }
    waiting = short and not waiting
  }
  for row in rows {
    block(above: 5mm, breakable: row.len() == 1, if row.len() == 1 { passage(row.first()) } else {
      grid(columns: (1fr, 1fr), column-gutter: 6mm, ..row.map(passage))
    })
  }
}

#header
#v(1mm)
#if body.figures != () { figures(body.figures) }
#body.tracks.map(track).join()
#body.blocks.chunks(3).map(blocks).join()
#(body.panels.map(panel) + body.tables.map(listing)).map(block.with(above: 5mm)).join()
#passages(body.notes + sheet.story)
#if body.cards != () {
  // A sheet that fits on one page has it to itself, and cards need most of a page to begin on.
  [#metadata(none)<end-of-sheet>]
  context {
    let end = locate(<end-of-sheet>).position()
    if (end.page == 1 and body.blocks != ()) or end.y > page.height / 3 { pagebreak() }
  }
  cards(body.cards, body.card_tables)
}
#if sheet.journal != none {
  pagebreak(weak: true)
  journal(sheet.journal)
}
