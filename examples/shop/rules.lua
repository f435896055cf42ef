-- Each rule gets the basket, a JavaScript object, and returns a discount in cents or nothing.
return {
  {
    name = "four for the price of three",
    discount = function(basket)
      local saved = 0
      for _, item in ipairs(basket.items) do
        saved = saved + item.quantity // 4 * item.price
      end
      return saved
    end,
  },
  {
    name = "a tenth off large orders",
    threshold = 4000,
    discount = function(self, basket)
      if basket.total >= self.threshold then return basket.total // 10 end
    end,
  },
}
