"""Combines edit scores into posteriors, and thresholds those into detections."""
