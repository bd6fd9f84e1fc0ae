// What the sheet and the cards share. Every argument is a string from sheet.json, which Typst shows and never evaluates.

#let ink = rgb("#15202f")
#let dim = rgb("#4c5b70")
#let gold = rgb("#b8860b")
#let wash = rgb("#eef1f6")
#let hair = 0.4pt + rgb("#c3ccd9")
#let edge = 0.7pt + rgb("#78879d")
#let gap = 3mm
#let margin = (x: 13mm, top: 13mm, bottom: 17mm)
#let tints = (control: rgb("#075d9c"), sense: rgb("#0a6638"), alter: rgb("#6b35b5"), dark: rgb("#ad231a"))

#let tint(name, otherwise: ink) = tints.at(name, default: otherwise)
// The font's small capitals, because it has some letters whose true capitals it lacks. Cyrillic has
// no small ones, so its capitals are drawn to that height.
#let caps(words, size: 7pt, fill: dim) = {
  show regex("[\u{400}-\u{4ff}]+"): letters => text(size: size, upper(letters))
  text(size: size * 1.25, weight: "bold", tracking: 0.05em, top-edge: 0.57em, fill: fill, smallcaps(all: true, words))
}
#let small(words) = text(size: 0.85em, fill: dim, words)
#let paragraphs(words) = words.split(regex("\n\s*\n")).map(par).join()

// Kept in one piece while it takes up to this share of a page: more would leave a hole, or run off the page.
#let whole(body, up-to: 0) = layout(space => {
  block(breakable: measure(body, width: space.width).height > (page.height - margin.top - margin.bottom) * up-to, body)
})

#let ruled(title) = block(
  sticky: true, width: 100%, below: 1.8mm, inset: (bottom: 1.4mm), stroke: (bottom: edge), caps(title, size: 7.5pt, fill: ink),
)

// Short items, three to a line, so that they keep their order over a page break.
#let abreast(items) = grid(columns: (1fr,) * 3, column-gutter: 4mm, inset: (y: 1.3mm), stroke: (bottom: hair), ..items)
