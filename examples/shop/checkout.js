// A JavaScript program that loads its rules from Lua.
const rules = require("./rules.lua");

const basket = {
  customer: "Ada",
  items: [
    { name: "tea", price: 450, quantity: 4 },
    { name: "teapot", price: 3200, quantity: 1 },
  ],
  get total() {
    return this.items.reduce((sum, item) => sum + item.price * item.quantity, 0);
  },
};

const euros = (cents) => (cents / 100).toFixed(2).padStart(7);

let due = basket.total;
console.log(euros(due), `${basket.customer}'s basket`);
for (const rule of rules) {
  const discount = rule.discount(basket);
  if (!discount) continue;
  due -= discount;
  console.log(euros(-discount), rule.name);
}
console.log(euros(due), "to pay");
