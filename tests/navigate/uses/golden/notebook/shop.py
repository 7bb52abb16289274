class Order:
    total = 0


def clean(frame):
    return frame
