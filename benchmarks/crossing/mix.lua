return { mix = function(sum, i) return (sum * 31 + i) % 1000003 end }
