// Records for the programs in the folder above.
module.exports = count => Array.from({ length: count }, (_, id) => ({
  id, name: `user ${id % 977}`, age: 18 + id % 60, tags: [`a${id % 7}`, `b${id % 11}`], isActive: id % 3 === 0,
  address: { city: `c${id % 31}`, zip: 1000 + id % 900 },
}));
