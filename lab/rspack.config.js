// By default a module's id is a hash that depends on where the repository is.
module.exports = { optimization: { moduleIds: "natural", chunkIds: "natural" } };
