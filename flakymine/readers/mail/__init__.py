"""Mail: mbox files, single mails and mail in JSON, and the notifications inside them."""
