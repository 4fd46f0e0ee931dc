"""What every part of the server uses: access rules, requests, responses and cached reads."""
