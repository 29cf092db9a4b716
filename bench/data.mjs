// Generates a shop's data, the same for every run: three delimited tables, and a quoted CSV file with a header.
import { closeSync, mkdirSync, openSync, writeSync } from 'node:fs';

const WORDS = ['gift', 'wrap', 'leave', 'at', 'the', 'door', 'fragile', 'call', 'first', 'café', 'urgent', 'later'];
const CHANNELS = ['web', 'app', 'store', 'phone'];
const DAY = 86_400_000;

export const tables = {
  customers: { id: 'bigint', name: 'string', country: 'int', since: 'date' },
  sales: {
    id: 'bigint',
    customer: 'bigint',
    day: 'date',
    channel: 'string',
    units: 'int',
    price: 'double',
    note: 'string',
  },
  events: { visitor: 'bigint', epoch: 'bigint', url: 'string', props: 'string' },
};

function randomIntegers() {
  let state = 1;
  return (bound) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % bound;
  };
}

function writeLines(path, count, line, heading = '') {
  const file = openSync(path, 'w');
  writeSync(file, heading);
  for (let start = 0; start < count; start += 10_000) {
    writeSync(file, Array.from({ length: Math.min(10_000, count - start) }, (_, i) => `${line(start + i)}\n`).join(''));
  }
  closeSync(file);
}

export function writeData(folder, sales) {
  const random = randomIntegers();
  const days = Array.from({ length: 2000 }, (_, i) =>
    new Date(Date.UTC(2020, 0, 1) + i * DAY).toISOString().slice(0, 10),
  );
  const pick = (choices) => choices[random(choices.length)];
  const note = () => Array.from({ length: 3 + random(8) }, () => pick(WORDS)).join(' ');
  const customers = Math.ceil(sales / 20);
  const sale = (id) => [
    id,
    random(customers),
    pick(days),
    pick(CHANNELS),
    1 + random(20),
    (random(99_999) / 100).toFixed(2),
  ];

  for (const table of Object.keys(tables)) mkdirSync(`${folder}/text/${table}`, { recursive: true });
  writeLines(`${folder}/text/customers/0`, customers, (id) => [id, `Customer ${id}`, random(40), pick(days)].join('|'));
  writeLines(`${folder}/text/sales/0`, sales, (id) => [...sale(id), note()].join('|'));
  const event = (id) => [
    // Multiplying by a large odd number spreads the visitors over all 64 bits, as hashed ids are.
    BigInt.asIntN(64, BigInt(random(customers)) * 0x9e37_79b9_7f4a_7c15n),
    1_709_251_200 + Math.floor(id / 4),
    `https://example.com/${pick(WORDS)}/item-${random(50_000)}?source=${pick(CHANNELS)}`,
    JSON.stringify({ query: pick(WORDS), position: random(50), test: { arm: pick(['a', 'b']) } }),
  ];
  writeLines(`${folder}/text/events/0`, sales / 2, (id) => event(id).join('|'));
  const quotedNote = () => (random(4) > 0 ? note() : `"${note()}, ""${pick(WORDS)}""\n${pick(WORDS)}"`);
  writeLines(
    `${folder}/sales.csv`,
    sales / 2,
    (id) => [...sale(id), quotedNote()].join(),
    `${Object.keys(tables.sales)}\n`,
  );
}
