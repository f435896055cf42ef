const value = "as it is";

export { value as "module.exports" };
