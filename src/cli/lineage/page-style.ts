export const PAGE_STYLE = `
:root { color-scheme: light dark; --line: #8884; --dim: light-dark(#59636e, #9ba5b0); --link: light-dark(#0757b8, #7ab8ff);
  --panel: light-dark(#f6f8fa, #1b1f24); --chosen: #58a6ff33; }
body { margin: 0; height: 100vh; display: grid; grid-template-columns: 17rem auto 1fr; font: 14px/1.5 system-ui, sans-serif; }
nav, aside, main { overflow: auto; padding: 1rem; overflow-wrap: anywhere; }
nav, aside { border-right: 1px solid var(--line); background: var(--panel); }
aside { width: 11rem; }
aside:empty { width: 0; padding: 0; border: 0; }
main { padding: 1rem 1.5rem; }
input { width: 100%; box-sizing: border-box; padding: .5rem; margin-bottom: .5rem; font: inherit; border: 1px solid var(--line); border-radius: 6px; }
button { margin-top: .5rem; font: inherit; }
a { color: var(--link); text-decoration: none; }
a:hover { text-decoration: underline; }
a[aria-current] { font-weight: 600; }
nav a, aside a { display: block; padding: .1rem .4rem; border-radius: 4px; }
:is(nav, aside) a[aria-current] { background: var(--chosen); }
h1 { font-size: 1.3rem; margin: 0; }
h2 { font-size: 1rem; margin: 1.5rem 0 .4rem; }
aside h2 { margin-top: 0; }
p { margin: .2rem 0; }
p, th, .step, .place { color: var(--dim); }
table { width: 100%; border-collapse: collapse; table-layout: fixed; }
th, td { text-align: left; vertical-align: top; padding: .35rem .8rem .35rem 0; border-top: 1px solid var(--line); }
th { font-weight: 400; }
th:first-child { width: 2.2rem; }
th:nth-child(2), th:last-child { width: 24%; }
td a, code { display: block; }
code { font-size: 12px; }
mark { padding: 0 .3rem; border-radius: 4px; background: #ffd75e; }
svg { display: block; max-width: 100%; height: auto; margin-top: 1rem; font-size: 12px; }
svg path { fill: none; stroke: var(--dim); opacity: .55; }
svg rect { fill: var(--panel); stroke: var(--line); }
svg a[aria-current] rect { fill: var(--chosen); stroke: var(--link); }
svg text { fill: var(--dim); }
svg .name { fill: var(--link); }
@media (max-width: 60rem) { body { display: block; height: auto; } aside { width: auto; } #matches { max-height: 30vh; overflow: auto; } }
`;
