// Prints what an action gives, or the code of what it throws.
module.exports = action => {
  try {
    console.log(action());
  } catch (error) {
    console.log("throws", error.name, error.code);
  }
};
