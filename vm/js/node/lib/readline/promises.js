class Interface extends require("readline").Interface {
  question(query) {
    return new Promise(resolve => super.question(query, resolve));
  }
}

module.exports = { Interface, createInterface: (...values) => new Interface(...values) };
