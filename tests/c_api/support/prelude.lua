-- Loads the test module, and gives `try`, which prints what a call returns or raises.
package.cpath = os.getenv "C_MODULES" .. "/?.so"

function try(...)
  local results = table.pack(pcall(...))
  for i = 1, results.n do results[i] = tostring(results[i]):gsub("0x%x+", "0x"):gsub("/[%w/._-]+/", "") end
  print(table.concat(results, "\t"))
end

return require "probe"
