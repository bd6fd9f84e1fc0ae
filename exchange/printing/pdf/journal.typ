// Draws an `exchange.printing.printout.parts.PrintedJournal`.

#import "style.typ": *

#let note(found) = block(width: 100%, above: 2mm, inset: (left: 2.4mm, y: 0.8mm), stroke: (left: edge), {
  emph(paragraphs(found.text))
  block(above: 1.6mm, small(found.label))
})

#let dated(item) = whole(up-to: 0.2, grid(columns: (22mm, 1fr), column-gutter: 3mm, text(fill: dim, item.date), {
  set block(spacing: 1.8mm)
  for milestone in item.milestones { block(text(size: 10pt, weight: "bold", fill: gold.darken(25%), milestone)) }
  if item.title + item.detail != "" { block[#strong(item.title) #h(1mm) #small(item.detail)] }
  item.notes.map(note).join()
}))

#let journal(found) = {
  block(above: 8mm, sticky: true, {
    text(size: 15pt, weight: "bold", heading(level: 2)[Journal])
    if found.rank != "" { h(4mm) + caps(found.rank, size: 8.5pt) }
    if found.caption != "" { block(small(found.caption)) }
  })
  for chapter in found.chapters {
    v(2mm)
    ruled(chapter.title)
    chapter.items.map(dated).join()
  }
}
