"""Vectors: joining, generating, searching and ordering them."""
