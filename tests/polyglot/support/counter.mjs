export class Counter {
  #count;
  constructor(start) { this.#count = start; }
  add(amount) { return (this.#count += amount); }
  get doubled() { return 2 * this.#count; }
  set count(value) { this.#count = value; }
}

export const ready = await Promise.resolve("ready");
