"""Every algorithm's id, name and module, in the order that the window lists them."""

FAMILIES = {
    "Linear and Bayes": {
        "linear-regression": ("Linear regression", "linear.regression.algorithm"),
        "logistic-regression": ("Logistic regression", "linear.logistic.algorithm"),
        "naive-bayes": ("Naive Bayes", "bayes.naive.algorithm"),
        "discriminant-analysis": ("Discriminant analysis", "bayes.discriminant.algorithm"),
        "quadratic-discriminant": ("Quadratic discriminant", "bayes.quadratic.algorithm"),
    },
    "Margins and neighbours": {
        "perceptron": ("Perceptron", "linear.online.perceptron"),
        "svm": ("Support vector machine", "kernel.svm.algorithm"),
        "sgd-svm": ("Linear SVM by SGD", "linear.online.sgd_svm"),
        "knn": ("k-nearest neighbours", "neighbours.knn.algorithm"),
        "hnsw": ("HNSW search", "neighbours.hnsw.algorithm"),
    },
    "Trees and ensembles": {
        "decision-tree": ("Decision tree", "trees.decision_tree.algorithm"),
        "random-forest": ("Random forest", "trees.forest.algorithm"),
        "adaboost": ("AdaBoost", "trees.adaboost.algorithm"),
        "gradient-boosting": ("Gradient boosting", "trees.boosting.algorithm"),
        "isolation-forest": ("Isolation forest", "trees.isolation.algorithm"),
    },
    "Networks and descent": {
        "neural-network": ("Neural network", "networks.network.algorithm"),
        "optimizers": ("Optimizer race", "descent.race.algorithm"),
        "autoencoder": ("Autoencoder", "networks.autoencoder.algorithm"),
        "gan": ("GAN", "networks.gan.algorithm"),
    },
    "Clustering": {
        "k-means": ("k-means", "clustering.kmeans.algorithm"),
        "gaussian-mixture": ("Gaussian mixture", "clustering.mixture.algorithm"),
        "dbscan": ("DBSCAN", "clustering.dbscan.algorithm"),
        "hierarchical": ("Hierarchical clustering", "clustering.hierarchical.algorithm"),
    },
    "Dimensionality reduction": {
        "pca": ("PCA", "dimensions.pca.algorithm"),
        "svd": ("SVD", "dimensions.svd.algorithm"),
        "t-sne": ("t-SNE", "dimensions.tsne.algorithm"),
    },
    "Text and ratings": {
        "text-naive-bayes": ("Naive Bayes for text", "text.naive.algorithm"),
        "lsi": ("Latent semantic indexing", "text.lsi.algorithm"),
        "topic-lda": ("Topic model (LDA)", "text.lda.algorithm"),
        "content-recommender": ("Content-based", "recommenders.content.algorithm"),
        "matrix-factorization": ("Matrix factorization", "recommenders.factors.algorithm"),
    },
}
CATALOGUE = {id: entry for family in FAMILIES.values() for id, entry in family.items()}
