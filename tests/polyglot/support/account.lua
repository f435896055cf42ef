local Account = {}
Account.__index = Account

function Account.open(balance) return setmetatable({ balance = balance }, Account) end

function Account:deposit(amount)
  self.balance = self.balance + amount
  return self.balance
end

function Account:__tostring() return "account of " .. self.balance end

return Account
