// Node does not document the modules whose names begin with `_http`, but packages use them. nock and msw need this one.
const { hasForbiddenCharacter, isToken, SAYS_CHUNKED, SAYS_CONTINUE } = require("internal/http/fields");
const { METHODS } = require("internal/http/parser");
const { HTTPParser } = require("internal/http/public_parser");

module.exports = {
  _checkInvalidHeaderChar: hasForbiddenCharacter,
  _checkIsHttpToken: isToken,
  chunkExpression: SAYS_CHUNKED,
  continueExpression: SAYS_CONTINUE,
  CRLF: "\r\n",
  HTTPParser,
  methods: [...METHODS],
};
