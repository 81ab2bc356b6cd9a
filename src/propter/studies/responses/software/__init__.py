"""What each kind of experiment software writes. Each `tidy` may set these marks on its table.

answer: the response. kind: the sort of screen. wording: what that asked. session: one sitting.
"""
