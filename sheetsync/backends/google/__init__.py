"""The Google backend, on gspread and google-auth."""
