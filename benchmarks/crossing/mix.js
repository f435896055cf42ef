exports.mix = (sum, i) => (sum * 31 + i) % 1000003;
