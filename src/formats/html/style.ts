/** The page's policy allows this sheet by its hash, and so no `style` attribute. */
export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f6f5f1; --card: #fff; --well: #f4f3ef; --line: #dedcd4; --ink: #1b2330; --soft: #586170; --brand: #1f4e79;
  --mark: #ffe9a3; --critical: #b0182d; --high: #ad4508; --medium: #7d5c00; --low: #1f5fa6; --good: #1a6b45;
  --model: #6b3fb5;
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #11161e; --card: #19202b; --well: #121821; --line: #2e3848; --ink: #e6eaf0; --soft: #a0abba; --brand: #8fc1f2;
    --mark: #5c4a0c; --critical: #ff8f9a; --high: #ffa970; --medium: #e8c65a; --low: #86baf5; --good: #6fd3a1;
    --model: #c3a4f7;
  }
}
.critical { --tone: var(--critical); } .high { --tone: var(--high); } .medium { --tone: var(--medium); }
.low { --tone: var(--low); } .info, .waived { --tone: var(--soft); } .good { --tone: var(--good); }
.model { --tone: var(--model); }

* { box-sizing: border-box; margin: 0; }
body {
  background: var(--page); color: var(--ink); overflow-wrap: anywhere;
  font: 0.94rem/1.5 system-ui, -apple-system, "Segoe UI", Roboto, sans-serif;
  print-color-adjust: exact; -webkit-print-color-adjust: exact;
}
main { max-width: 62rem; margin: auto; padding: 2.5rem 1.25rem; }
section, footer { margin-top: 2.25rem; }
footer { border-top: 1px solid var(--line); padding-top: 1rem; }
h1 { font-size: 1.9rem; line-height: 1.2; letter-spacing: -0.02em; margin: 1.25rem 0 0.25rem; }
h2 { font-size: 1.25rem; letter-spacing: -0.01em; margin-bottom: 0.6rem; }
h3 { font-size: 1rem; }
section > h3 { margin: 1.5rem 0 0.4rem; }
a { color: var(--brand); font-weight: 600; }
code, .place, blockquote { font-family: var(--mono); font-size: 0.82rem; }
ul { padding-left: 1.2rem; }
.aside, .place { color: var(--soft); white-space: pre-wrap; }
.aside { font-size: 0.82rem; }
.written { white-space: pre-wrap; }
.brand { display: flex; align-items: center; gap: 0.5rem; color: var(--soft); }
.brand b { color: var(--brand); font-size: 1.15rem; }
.brand svg { width: 1.6rem; fill: var(--brand); }
.badge {
  display: inline-block; padding: 0.1rem 0.5rem; border-radius: 0.3rem; vertical-align: 0.08em; white-space: nowrap;
  color: var(--tone); background: color-mix(in srgb, var(--tone) 12%, var(--card));
  font-size: 0.72rem; font-weight: 700; letter-spacing: 0.04em; text-transform: uppercase;
}

.summary, .finding, .review, .owasp, table { background: var(--card); border: 1px solid var(--line); border-radius: 0.6rem; }
.summary { display: grid; grid-template-columns: 8rem 1fr 14rem; gap: 1.75rem; align-items: center; padding: 1.5rem; margin-top: 1.5rem; }
.gauge { display: grid; place-items: center; text-align: center; color: var(--soft); font-size: 0.75rem; }
.gauge > * { grid-area: 1 / 1; }
.gauge circle { fill: none; stroke: var(--tone); stroke-width: 8; }
.gauge .track { stroke: var(--line); }
.gauge b { display: block; color: var(--tone); font-size: 2.2rem; line-height: 1.1; }
.reasons ul, .chart, .owasp ul { list-style: none; padding: 0; }
.reasons li { margin-top: 0.4rem; }
.chart li { display: grid; grid-template-columns: 4rem 1fr 2.6rem; align-items: center; font-size: 0.85rem; line-height: 1.8; }
.chart svg { width: 100%; height: 0.6rem; fill: var(--tone); }
.chart .track { fill: var(--well); }
.chart b { text-align: right; }

table { width: 100%; border-spacing: 0; font-size: 0.88rem; }
table + table, table + ul, table + p { margin-top: 0.6rem; }
th, td { padding: 0.45rem 0.8rem; text-align: left; vertical-align: top; overflow: hidden; }
th { color: var(--soft); font-size: 0.78rem; font-weight: 600; }
td { border-top: 1px solid var(--line); }
.servers th:first-child { width: 4.5rem; }
.capabilities th:first-child, .waivers th:first-child { width: 6.5rem; }
.capabilities th:last-child, .waivers th:last-child { width: 48%; }
.capabilities code { background: var(--well); border-radius: 0.25rem; padding: 0.1rem 0.3rem; }
.gaps th:first-child { width: 26%; }
.files th + th { width: 20%; }
.matrix { table-layout: fixed; }
.matrix td { padding-block: 0.25rem; }
.gap { border-left: 4px solid var(--medium); padding-left: 1rem; }
.gap > p { margin: -0.4rem 0 0.6rem; }
p.gap { margin-top: 1rem; }
.owasp { display: grid; grid-template-columns: 1fr 1fr; gap: 2rem; padding: 1rem 1.25rem; }
.owasp li { display: grid; grid-template-columns: 3.6rem 1fr auto; align-items: baseline; font-size: 0.85rem; margin-top: 0.3rem; }

.server { display: flex; gap: 1rem; align-items: flex-start; border-top: 2px solid var(--ink); padding-top: 1.1rem; }
.server div { min-width: 0; overflow: hidden; }
.server h2 { margin: 0; }
.score {
  flex: none; width: 4rem; padding: 0.7rem 0; border-radius: 0.6rem; text-align: center;
  background: var(--tone); color: var(--card); font-size: 1.4rem; font-weight: 700;
}
.finding, .review { margin-top: 1rem; padding: 1rem 1.25rem; overflow: hidden; }
.finding { border-left: 4px solid var(--tone); }
.finding > * + *, .review > * + * { margin-top: 0.45rem; }
.review { border: 1px dashed var(--model); }
blockquote { background: var(--well); border-radius: 0.4rem; padding: 0.6rem 0.8rem; white-space: pre-wrap; overflow: hidden; }
mark { background: var(--mark); color: inherit; border-bottom: 2px solid var(--tone); }
ins { --tone: var(--critical); font-weight: 700; } del { --tone: var(--soft); }
ins, del { color: var(--tone); background: color-mix(in srgb, var(--tone) 12%, var(--card)); padding: 0 0.15rem; }
.unseen { background: var(--ink); color: var(--card); border-radius: 0.2rem; padding: 0 0.25rem; font-size: 0.9em; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 0.4rem 1rem; align-items: baseline; }
dt { color: var(--soft); font-size: 0.82rem; font-weight: 600; }

@media screen and (max-width: 46rem) {
  .summary, .owasp, dl { grid-template-columns: minmax(0, 1fr); }
  .gauge { width: 8rem; margin: auto; }
  h1 { font-size: 1.45rem; }
  table:not(.matrix) thead { display: none; }
  table:not(.matrix) tr { display: flex; flex-wrap: wrap; gap: 0.2rem 0.7rem; padding: 0.6rem 0.8rem; }
  table:not(.matrix) tr + tr { border-top: 1px solid var(--line); }
  table:not(.matrix) td { padding: 0; border: 0; }
  .matrix :is(th, td) { padding-inline: 0.3rem; }
  .matrix .badge { white-space: normal; }
}
@page { margin: 16mm 14mm; @bottom-right { content: counter(page) " / " counter(pages); font: 8pt sans-serif; color: #586170; } }
@media print {
  :root { --page: #fff; font-size: 12.5px; }
  main { max-width: none; padding: 0; }
  .summary, .finding, .review, .whole, .server, .matrix, tr { break-inside: avoid; }
  .finding, .review { overflow: visible; }
  h2, h3, .server { break-after: avoid; }
  a { color: inherit; text-decoration: none; }
}
`;
